"""What is added to a launched study: rosters, paper answers, simulated subjects, typed answers and exclusions."""

from functools import partial

from elicitation.models import AnswerUpload, Cohort
from elicitation.paper.uploads import upload_answers
from elicitation.services import locked_cohort
from elicitation.simulated import request_simulation
from results.exclusions import add_rerun, exclude
from studies.models import RosterUpload
from studies.roster import add_unnamed_places, upload_roster
from tests.limits.capped import MB, Case
from tests.limits.making import owner, upload
from tests.subjects import Visitor, make_study, run_jobs

HEADER = b"subject,task,ownership,labour,market,value\n"


def launched(**changes):
    return make_study(owner(), **changes)


def roster(data):
    upload_roster(launched(), upload(data))
    run_jobs()
    return RosterUpload.objects.get().message


def paper(data):
    upload_answers(launched(), upload(data))
    run_jobs()
    done = AnswerUpload.objects.get()
    return f"{done.message} {done.problems}"


def subjects(count):
    return HEADER + b"".join(b"p%d,cf,private,,,0.5\n" % n for n in range(count))


def typing(field, text, **changes):
    visitor = Visitor(launched(**changes).join_url).go_to(f"[name={field}]")
    return visitor.answer(**{field: text}).status_code == 400 and visitor.text


def reruns(lists):
    cohort = locked_cohort(launched(), Cohort.Kind.PEOPLE)
    for numbers in lists:
        add_rerun(cohort, numbers)


def excluding(reason):
    exclude(Visitor(launched().join_url).finish().subject, reason)


background = partial(typing, "background_0", background=[{"name": "job", "prompt": "Your job"}])
hand_in = partial(typing, "rules", waves=[{"size": 66, "hand_in": True}])
ROSTER = "studies.roster.ROSTER_LIMITS"
CASES = {
    "roster size": Case(
        roster, lambda: b"a" * 49 * MB, "limit of 20 MB", "fielding: rows and 20 MB", f"{ROSTER}.megabytes"
    ),
    "roster rows": Case(
        roster,
        lambda: b"name,id\n" + b"a,1\n" * 4 * MB,
        "limit of 100,000 rows",
        "fielding: 100,000 rows",
        f"{ROSTER}.rows",
    ),
    "roster cell": Case(
        roster,
        lambda: b"name,id\n" + (b"a" * 100_000 + b",1\n") * 200,
        "longer than 254 characters",
        "promises: cell | 254 characters",
        "studies.roster_jobs._LONGEST",
    ),
    "unnamed places": Case(lambda count: add_unnamed_places(launched(), count), lambda: 10**9, "1 to 100,000 links"),
    "paper size": Case(paper, lambda: bytes(51 * MB), "limit of 50 MB", "fielding: up to 50 MB"),
    "paper subjects": Case(
        paper,
        partial(subjects, 1_000_000),
        "limit of 20,000 subjects",
        "fielding: 20,000 subjects",
        "paper.uploads.MOST_SUBJECTS",
    ),
    "paper name": Case(
        paper,
        lambda: HEADER + b"".join(b"%d%s,cf,private,,,0.5\n" % (n, b"p" * 1000) for n in range(20_000)),
        "name of over 80 characters",
        "promises: 80 characters for a subject's name",
        "elicitation.models.LONGEST_LABEL",
    ),
    "simulated subjects": Case(
        lambda count: request_simulation(launched(), count),
        lambda: 10**9,
        "at most 10,000",
        "promises: 10,000 in a study",
        "elicitation.simulated.MOST_SIMULATED",
    ),
    "background answer": Case(
        background,
        lambda: "x" * 2 * MB,
        "under 2000 characters",
        "promises: answer | 2,000 characters",
        "steps.background.LONGEST_ANSWER",
    ),
    "hand-in text": Case(
        hand_in,
        lambda: "x" * 2 * MB,
        "up to 20000 characters",
        "studies: 20,000 characters",
        "steps.hand_in.LONGEST_TEXT",
    ),
    "reruns": Case(
        reruns,
        lambda: [[n] for n in range(1, 12)],
        "can be 10 reruns",
        "results: Up to 10 reruns",
        "results.exclusions.MOST_RERUNS",
    ),
    "left out of a rerun": Case(
        reruns,
        lambda: [range(10**6)],
        "1 to 200 subjects",
        "results: up to 200 subjects each",
        "results.exclusions.MOST_LEFT_OUT",
    ),
    "reason": Case(
        excluding,
        lambda: "x" * 2 * MB,
        "at most 300 characters",
        "promises: 300 characters for the reason",
        "results.models.LONGEST_REASON",
    ),
}
