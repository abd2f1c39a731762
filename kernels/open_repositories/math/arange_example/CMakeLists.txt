# Read by the build of an open operator repository, once this folder is placed in it.
add_all_modules_sources(OPTYPE arange_example ACLNNTYPE aclnn)
