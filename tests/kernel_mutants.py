"""Plants many faults in one kernel, each behind a switch, so that one compile serves them all."""

import random
import re
from dataclasses import dataclass, field

SWITCH = "TEST_MUTANT"
PRELUDE = (
    "#include <cstdlib>\n"
    f'inline bool Mutant(int id) {{ return std::atoi(std::getenv("{SWITCH}")) == id; }}\n'
)

_STEP = r"[\w.]*\b(?:EnQue|FreeTensor|SetFlag|WaitFlag|(?:Begin|End)(?:Fill|Use)|SetTail)\b.*;"
_RULES = {
    "drop a step": (rf"(?<=\s){_STEP}|(?<=  )\w+ = \w+\.DeQue.*;", "if (!Mutant({id})) {text}"),
    "shift an offset": (
        r"(?<=Gm\[).+?(?=\])|(?<=\b[abc]_\[).+?(?=\])",
        "{text} + Mutant({id}) * {n}",
    ),
    "shrink a buffer": (r"(?<=InitBuffer\().*(?=\);)", "{text} - Mutant({id}) * 32 * {n}"),
}


@dataclass
class Mutator:
    rng: random.Random
    planted: list[str] = field(default_factory=list)

    def mutate(self, source):
        """Each call's faults get the next ids, which index `planted`."""
        for fault, (pattern, template) in _RULES.items():

            def plant(match, fault=fault, template=template):
                self.planted.append(f"{fault}: {match[0]}")
                amount = self.rng.choice([1, 4, 8])
                return template.format(id=len(self.planted) - 1, text=match[0], n=amount)

            source = re.sub(pattern, plant, source)
        return source
