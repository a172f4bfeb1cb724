"""Things to say that would work here and now."""

from collections import Counter

from grounder import phrasebook as say
from grounder.building import with_article
from grounder.situation import Situation
from nlg.describing import describe
from world.geometry import distance

NEAREST = 30


def suggestions(situation: Situation) -> list[str]:
    """A plain command first, then one that draws a question, then other sorts of sentence."""
    scene = situation.scene
    things = sorted(scene.things, key=lambda thing: distance(scene.robot, thing))[:NEAREST]
    looks = Counter(say.noun_for(thing).text for thing in things)
    rarest_first = sorted(things, key=lambda thing: looks[say.noun_for(thing).text])
    names = [text for thing in rarest_first[:4] if (text := describe(situation, thing))]
    twins = [look for look, count in reversed(looks.most_common()) if count > 1]
    sentences = [f"go to {text}" for text in names[:1]] + [f"go to the {look}" for look in twins[:1]]
    sentences += [f"where is {text}?" for text in names[1:2]] + [
        f"go to {with_article(p)}" for p in list(situation.places)[:1]
    ]
    sentences += ["turn left, then move forward half a metre", "what do you see?"]
    return sentences + [f"call {text} Bob" for text in names[:1]]
