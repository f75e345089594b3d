"""Random words to put in captions."""

import random

from benchmarks.scenes.wording import WORDS

SHORT = str.split("I a to in on it is we he no so my be do an at you the and not but was for can how why one now")
RUSSIAN = str.split(
    "не и в о я мы вы он это как что где мир дом день просто слово время город очень можно только сегодня "
    "работа деньги почему друзья хорошо всегда вопрос история человек"
)
CHINESE = "我你他们的是不了在有这个上来到时大地为子中说生国年着就那和要她出也得里后自以会家可下而过天去能对小多然于心学么之都好看起发当没成只如事把还用第样道想作种开"
FONTS = {
    "latin": str.split(
        "DejaVuSans DejaVuSans-Bold LiberationSans-Regular LiberationSans-Bold LiberationSans-Italic "
        "LiberationSerif-Bold Roboto-Light Roboto-Black RobotoCondensed-Bold Lato-Regular OpenSans-ExtraBold Carlito-Bold"
    ),
    "cyrillic": str.split("DejaVuSans-Bold LiberationSans-Regular Roboto-Black OpenSans-Semibold"),
    "han": ["wqy-microhei.ttc"],
}


def sentence(pick: random.Random, script: str, words: int) -> str:
    if script == "han":
        return "".join(pick.choices(CHINESE, k=2 * words))
    pools = [RUSSIAN] if script == "cyrillic" else [WORDS, SHORT]
    text = " ".join(pick.choice(pick.choice(pools)) for _ in range(words))
    if pick.random() < 0.1:
        text += f" {pick.randrange(100)}"
    return (text[0].upper() + text[1:] if words > 2 else text) + pick.choice(["", "", "", ".", ".", ",", "?", "!"])
