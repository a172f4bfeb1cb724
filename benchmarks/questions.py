"""How many questions it takes a truthful user to get the robot to one of several look-alikes.

python benchmarks/questions.py [SEED]
"""

import sys
from random import Random
from statistics import fmean

from benchmarks.clutter import clutter
from dialog.session import Settings, open_session
from nlg.showing import THIS_ONE
from world.worldfile import World

SCENES = 40
SETTINGS = ((12, range(2, 9)), (30, range(2, 9)), (200, range(2, 9)), (100, [30]), (30, [30]))
PATIENCE = 8


def turns_to(scene, target):
    with open_session(Settings(World(scene), logging=False)) as (conversation, _):
        turns = [conversation.say(f"go to the {target.colour} {target.kind}").result()]
        while turns[-1].options and len(turns) <= PATIENCE:
            fitting = (str(number) for number, one in enumerate(turns[-1].options, 1) if target in one.things)
            turns.append(conversation.say(next(fitting, "none")).result())
        return turns


def main():
    rng = Random(int(sys.argv[1]) if sys.argv[1:] else 0)
    print("objects  look-alikes  arrived  questions  most  drove up  words an option")
    for objects, counts in SETTINGS:
        arrived, asked, drove, words = [], [], [], []
        for _ in range(SCENES):
            scene = clutter(rng, objects, twins := rng.choice(counts))
            turns = turns_to(scene, target := rng.choice(scene.things[:twins]))
            arrived.append(turns[-1].decision == "act" and turns[-1].visited == (target.id,))
            asked.append(len(turns) - 1)
            drove.append(any(one.text == THIS_ONE for turn in turns for one in turn.options))
            words += [len(one.text.split()) for turn in turns for one in turn.options if len(one.things) == 1]
        span = " to ".join(map(str, sorted({min(counts), max(counts)})))
        figures = f"{fmean(arrived):8.2f} {fmean(asked):10.2f} {max(asked):5} {fmean(drove):9.2f} {fmean(words):16.1f}"
        print(f"{objects:7} {span:>12} {figures}")


if __name__ == "__main__":
    main()
