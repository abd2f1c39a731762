collect_ignore = ["stored"]
