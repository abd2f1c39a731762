import ascendc_lab as lab


def error_kinds(launch, *arguments, **options):
    """The kinds of error that calling `launch` gives."""
    try:
        launch(*arguments, **options)
    except (lab.CompileError, lab.KernelError) as error:
        return {finding.kind for finding in error.findings if finding.severity == "error"}
    return set()
