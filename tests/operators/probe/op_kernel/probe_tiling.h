#pragma once

struct ProbeTilingData {
    float value;
    int hasBias;
};
