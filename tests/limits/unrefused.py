"""What looks like a limit but has no case here, and why."""

# Past these, less is shown or a text is cut, and nothing is refused. Each is stated as a `Case` states its limit.
TRIMMED = {
    "consultations.drawing.MOST_NODES": "consultations: 80 nodes",
    "consultations.drawing.MOST_EDGES": "consultations: 160 links. Past that, the 16 nodes",
    "consultations.models.TITLE_LENGTH": "promises: cut to 300",
    "exports.bundle.MOST_PRINTED_SUBJECTS": "promises: Table 1 | the first 200 rows",
    "forms.whole.MOST_CHARACTERS": "consultations: about 250,000 characters",
    "lab.limits.FORM_CELLS": "laboratory: 600 probabilities",
    "lab.models.TITLE_LENGTH": "promises: and 200 characters",
    "results.prizes.MOST_LISTED": "promises: 1,000 people listed",
    "results.prizes.MOST_PLACES": "promises: 100 places",
    "studies.case_report.MOST_OFFERED": "studies: 100 commonest",
    "views.editor.MOST_ARROWS_DRAWN": "laboratory: 150 arrows",
    "paper.questionnaire.MOST_TEMPLATE_SUBJECTS": "promises: answers | 500 subjects",
    "belieflab.intake.MOST_OPEN_REQUESTS": "promises: 512 per web process. 4 of subjects' and 4 others",
    "jobs.models.MOST_ATTEMPTS": "promises: 6 attempts over 4 minutes",
}

# These take time to pass and no memory. Each has a test that moves the clock.
LAPSES = {
    "fielding: at most once a day": "test_each_person_is_invited_once_and_reminded_once_a_day_until_they_finish",
    "promises: a wait of 1 s": "test_wrong_codes_double_the_wait_even_across_browsers",
    "promises: code | 10 minutes": "test_a_half_finished_sign_in_lapses",
    "promises: one mail per account in 5 minutes": "test_reset_mails_are_five_minutes_apart_and_last_an_hour",
    "promises: within 14 days": "test_an_invitation_lapses_or_is_revoked",
}

# Figures in the tables of limits that bound no input.
REMARKS = [
    "consultations: 50 to a page",
    "laboratory: `andes` needs 339,614",
    "promises: only one of the 512",
    "promises: lock | 30 s, then 503",
]

NOT_LIMITS_ON_INPUT = {
    "how much work a method does": [
        "analysis.influence.MOST_TRIED_IN_TURN",
        "analysis.robustness._MOST_REPEATS",
        "design.search.MAX_STARTS",
        "files.delimited.SAMPLE_LENGTH",
        "files.header.MOST_PREAMBLE_ROWS",
        "lab.working.MOST_ATTEMPTS",
    ],
    "the paper's constraints on a generated table": ["design.bounds.MAX_DEPARTURE", "design.bounds.MAX_IMBALANCE"],
    "how much a message, a name or a label says": [
        "api.errors._MOST_CAUSES",
        "beliefcore.documents._MOST_KEYS",
        "consultations.drawing.LABEL_LENGTH",
        "lab.derivations.NAME_LENGTH",
        "lab.estimates.MOST_PLACES_SHOWN",
        "results.verdicts.MOST_TOLD_SINGLY",
    ],
    "what a number type can hold": [
        "api.shapes.LARGEST",
        "elicitation.services._LONGEST_TIME_MS",
        "links.base.LARGEST_EXPONENT",
    ],
    "how the server is set up": [
        "belieflab.intake._MOST_IN_MEMORY",
        "commands.serve.MOST_DEFAULT_WORKERS",
        "models.study.TOKEN_LENGTH",
    ],
    "a factor, whose products have cases": ["files.limits.UNPACKED_ALLOWANCE"],
}
