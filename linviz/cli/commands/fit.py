"""`linviz fit`."""

import json
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

import msgspec

from linviz.cli import values
from linviz.cli.files import check_output, runnable_study
from linviz.cli.flags import add_settings, add_source
from linviz.cli.reading import add_reading
from linviz.cli.summary import ending_lines, summary
from linviz.cli.terminal import notice, printable, watched
from linviz.core.diagnosis import diagnosis_of
from linviz.core.notation import counted
from linviz.core.training.fitting import train
from linviz.exports.report import Extras, Report
from linviz.exports.weights import WEIGHT_FORMATS, write_history, write_weights
from linviz.storage.experiment_file import SUFFIX, save_study


def add_flags(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [output] [settings] [reading]"
    add_source(parser)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print the result as one JSON object")
    add(
        "--separation",
        action=BooleanOptionalAction,
        help="test whether the classes can be separated (default: with --json, or if the run depends on it)",
    )
    add("--inference", action="store_true", help="add the weights' standard errors, z and p")
    add(
        "--bootstrap",
        type=values.whole_number,
        metavar="N",
        help="add the weights' standard errors and 95%% intervals from N resamples of the training points",
    )
    add("--duals", action="store_true", help="add each training point's dual weight, αy in ω = Σαyx")
    add("--weights", type=Path, metavar="OUT", help=f"write the weights: {', '.join(WEIGHT_FORMATS)}")
    add("--history", type=Path, metavar="OUT.csv", help="write the figures and weights of every step")
    add("--save", type=Path, metavar="OUT.linviz", help="save the data and settings as an experiment")
    add_settings(parser)
    add_reading(parser)


def run(flags: Namespace) -> None:
    check_output("--weights", flags.weights, WEIGHT_FORMATS, keep=[flags.file, flags.test, flags.history])
    check_output("--history", flags.history, [".csv"], keep=[flags.file, flags.test])
    # An experiment may be saved over itself.
    table = None if flags.file.suffix.lower() == SUFFIX else flags.file
    check_output("--save", flags.save, [SUFFIX], keep=[table, flags.test, flags.weights, flags.history])
    study = runnable_study(flags)
    extras = Extras(flags.inference, flags.bootstrap, flags.duals)
    extras.check(study.experiment())
    if flags.save:
        watched("Saving", save_study(study, flags.save))
    run = watched("Training", train(study.experiment()))
    if flags.weights:
        write_weights(run, run.steps, flags.weights)
    if flags.history:
        watched("Writing the history", write_history(run, flags.history))
    report = Report(run)
    watched("Working out standard errors", report.add(extras))
    _notice_shortfalls(report)
    _print(report, flags)


def _notice_shortfalls(report: Report) -> None:
    """Of the results that were asked for."""
    settings = report.run.experiment.settings
    if settings.holdout and report.test_errors is None:
        notice(f"No point is held out: {settings.holdout:g} of each class rounds to none (--holdout).")
    folds = watched("Cross-validating", report.cross_validation())
    if folds and folds.unsettled:
        notice(f"The fit reached no minimum in {counted(folds.unsettled, 'fold')}; each is judged where it stopped.")
    resampled = report.bootstrap
    if resampled and resampled["unsettled"]:
        notice(
            f"The fit reached no single minimum in {resampled['unsettled']:,} of {resampled['resamples']:,} "
            "resamples, which the bootstrap leaves out, so its errors may be too small."
        )
    if report.extras.duals and report.duals is None:
        notice(
            "There are no dual weights: ω = Σαyx could not be shown for these weights, as happens short of the minimum."
        )


def _print(report: Report, flags: Namespace) -> None:
    """The plain result comes before the test of separation, which can be slow, and the JSON after it."""
    if not flags.json:
        print(printable(summary(report)), flush=True)
    tested = flags.separation
    if tested is None:
        tested = flags.json or report.depends_on_separation
    ending = watched("Testing separation (--no-separation skips it)", report.ending(tested))
    if flags.json:
        print(_json_object(report.step_fields() | report.judging_fields() | ending), flush=True)
    elif lines := ending_lines(report, ending):
        print("", *lines, sep="\n", flush=True)
    if tested or not report.depends_on_separation:
        notice(watched("Judging the run", diagnosis_of(report.run)).sentence)
    else:
        notice("Separation was not tested, so the run is not judged: separable classes would change what it means.")


def _json_object(fields: dict[str, Any]) -> str:
    """The standard library keeps names to ASCII, but takes a second over a million weights, so msgspec writes those."""
    members = []
    for name, value in fields.items():
        if name == "weights":
            text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
            assert "null" not in text  # msgspec would hide a NaN as null
        else:
            text = json.dumps(value, allow_nan=False)
        members.append(f'"{name}": {text}')
    return "{" + ", ".join(members) + "}"
