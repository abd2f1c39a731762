"""Learn Ascend C on any laptop."""
