"""A consultation over standard input and output."""

import textwrap
from contextlib import suppress

from beliefcore.errors import InputError
from beliefcore.files.spelling import quoted
from beliefcore.networks import wording
from beliefcore.networks.consultation import Consultation
from beliefcore.networks.nodes import Question

LEADERS_SHOWN = 3
HELP = """\
Instead of an answer you can type:
  why             why this question is asked
  how [NODE]      how a belief arose; by default, the leading one
  show            every conclusion, and your answers
  set NODE VALUE  volunteer or change an answer
  undo [NODE]     withdraw an answer; by default, the last
  cutoff X        stop when no merit is above X
  quit            stop here"""


class Dialogue:
    def __init__(self, consultation: Consultation) -> None:
        self.consultation, self.network = consultation, consultation.network

    def hold(self) -> None:
        """Go on until `quit` or the end of input. Once the questions run out, an empty line ends it too."""
        opening = [self.network.name, textwrap.fill(self.network.description), "Type help for the commands."]
        print("\n".join(filter(None, opening)))
        try:
            while self._turn():
                pass
        except (EOFError, KeyboardInterrupt):
            print()
        print(f"\nConclusions\n{wording.describe_conclusions(self.consultation)}")
        if note := self.network.node(self.consultation.conclusions()[0].name).note:
            print(note)

    def _turn(self) -> bool:
        question = self.consultation.next_question()
        ending = f"No question is left with a merit above {self.consultation.cutoff:g}. Press Enter, or type a command."
        print(f"\n{wording.describe_question(question) if question else ending}")
        line = input("> ").strip()
        is_choice = question is not None and line in question.choices
        if not is_choice and (line.lower() in ("quit", "exit") or not (line or question)):
            return False
        try:
            print(self._answer(question, line) if is_choice else self._obey(question, line))
        except InputError as error:
            print(f"Not taken: {error}")
        return True

    def _obey(self, question: Question | None, line: str) -> str:
        consultation = self.consultation
        command, _, rest = line.partition(" ")
        match command.lower(), rest.strip():
            case "help" | "", _:
                return HELP
            case "why", "" if question:
                return wording.describe_why(self.network, consultation.why(question.name))
            case "how", name:
                return wording.describe_how(self.network, consultation.how(name or consultation.conclusions()[0].name))
            case "show", "":
                answers = consultation.answers.items()
                given = [f"  {name}: {wording.describe_answer(self.network, name, answer)}" for name, answer in answers]
                return "\n".join([wording.describe_conclusions(consultation), "Answers", *(given or ["  none yet"])])
            case "set", assignment if " " in assignment:
                name, _, value = assignment.rpartition(" ")
                consultation.answer(name.strip(), value)
            case "undo", name:
                if not consultation.answers:
                    raise InputError("there is no answer to withdraw.")
                consultation.withdraw(name or list(consultation.answers)[-1])
            case "cutoff", text:
                consultation.cutoff = _number(text)
            case _:
                return self._answer(question, line)
        return wording.describe_conclusions(consultation, LEADERS_SHOWN)

    def _answer(self, question: Question | None, line: str) -> str:
        if question is None:
            return HELP
        numbered = {number: choice for choice, number in wording.choice_numbers(question).items()}
        self.consultation.answer(question.name, numbered.get(line, line))
        return wording.describe_conclusions(self.consultation, LEADERS_SHOWN)


def _number(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    raise InputError(f"the cutoff should be a number, not {quoted(text)}.")
