// Host helpers of the high-level vector APIs: temporary sizes and tilings.
#pragma once
