// The vector instructions of the basic API.
#pragma once
