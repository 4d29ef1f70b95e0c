"""The forms of the English verbs in data/classes.txt."""

import re

PARTICIPLES = dict(
    pair.split(":")
    for pair in """set:set read:read put:put shut:shut cut:cut split:split reset:reset cast:cast beat:beaten quit:quit
    send:sent bind:bound build:built write:written begin:begun run:run choose:chosen freeze:frozen draw:drawn show:shown
    take:taken give:given find:found leave:left hide:hidden throw:thrown lay:laid hold:held wind:wound weave:woven
    make:made tell:told sell:sold fly:flown get:got feed:fed light:lit sweep:swept deal:dealt pay:paid seek:sought
    rewind:rewound redraw:redrawn withdraw:withdrawn""".split()
)
DOUBLING = set(
    """set put shut cut split reset quit begin run get stop drop log commit submit transmit emit admit skip pop fit scan
    plan unplug enrol annul cancel transfer""".split()
)


def inflect(phrase: str, ending: str) -> str:
    """The ending is "s", "ing", or "ed" for the participle. A particle may follow the verb."""
    verb, blank, particle = phrase.partition(" ")
    if ending == "ed" and verb in PARTICIPLES:
        return PARTICIPLES[verb] + blank + particle
    if ending != "ing" and re.search("[^aeiou]y$", verb):
        verb = verb[:-1] + ("ie" if ending == "s" else "i")
    elif ending == "s":
        verb += "e" if verb.endswith(("s", "sh", "ch", "x")) else ""
    elif verb in DOUBLING:
        verb += verb[-1]
    elif ending == "ed" or not verb.endswith("ee"):
        verb = verb.removesuffix("e")
    return verb + ending + blank + particle
