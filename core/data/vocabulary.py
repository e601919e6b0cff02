"""English words that hint at a column's role, as patterns that match one lower-case word."""

import re
from collections.abc import Iterable

Pattern = re.Pattern[str]


def _any_of(words: str) -> Pattern:
    """A pattern for the listed words and their plurals. A * stands for any letters."""
    return re.compile("(" + "|".join(words.replace("*", ".*").split()) + ")s?")


def has(pattern: Pattern, words: Iterable[str]) -> bool:
    return any(map(pattern.fullmatch, words))


TARGET = _any_of("y target outcome label class response result depvar dv")
# Ways to name what became of a row, without saying what the event is.
STATE = _any_of(
    "*status *stat event decision choice chose* verdict diagnosis species variety cens* delta dx "
    "resp indicator flag case prefer* rating opinion attitude stance truth yes answer eval "
    "evaluation"
)
# What happens to a person or thing, and gets predicted.
ADVERSE_EVENT = _any_of(
    "died die dead *death* deceased mortality kill* fatal* *disease* ill illness sick* *infect* "
    "*cancer* tumo?u?r malignan* chd cvd stroke attack diabet* obes* relaps* recur* readmi* "
    "complication injur* toxic* abnormal* disorder problem damage* defect* fault* fail* "
    "churn* exit exited attrition left leave quit dropout cancel* default* bankrupt* delinq* "
    "overdra* fraud* spam claim accident crash* arrest* recid* convict* guilty violat* late "
    "delayed affected symptomatic hospitali* metasta* premature preterm resign* terminat* "
    "turnover lapse* noshow extinct* sentenced"
)
OTHER_EVENT = _any_of(
    "surviv* alive lived success* succeed* pass passed admit* admission accept* approv* deny "
    "denied denial reject* hired promot* grad graduat* *win won winner *vote vote* turnout "
    "purchas* buy bought sold click* convert* conversion subscri* renew* respond* switch* adopt* "
    "enrol* retained recover* cure cured heal healed improv* remission satisf* happy correct "
    "present presence participat* detected occur* support* agree* use used callback takeup uptake "
    "attend* completed finish* retention donat* upgrad* germinat* hatch* pregnant released "
    "returned hit made"
)
# What is known beforehand: who, where and when, and what the experimenter set.
PREDICTOR = _any_of(
    "sex gender male female man men woman women boy girl race racial ethn* eth black white hisp* "
    "asian caucasian minority foreign native immigrant nationality age* old young married marr "
    "marital single kid child children parent educ* degree college school religio* occupation "
    "income region area urban rural city country state north south east west location site "
    "cent(er|re) year yr month day week weekday weekend season quarter period wave visit "
    "treat* trt rx tx arm group grp control placebo drug dose therapy condition intervention "
    "exposure exposed method block batch type size smok* history prior previous prev* pre "
    "baseline stage own owner cohort study sample unit version source party language player"
)
# Measurements that are more often explained than used to explain.
AMOUNT = _any_of("*price *wage salary earning sale yield cost rate score gain loss growth amount")
TIME = _any_of("*time* duration day week month followup fu tenure t")

# The columns of a table of counts. All but SUCCESSES match a whole name, without its spaces.
FREQUENCY = _any_of("freq frequency frequencies count n fr number num nobs")
TRIALS = _any_of(
    "n m total tot ntot ntotal totaln *trial *exposed *tested *examined *atrisk attempt "
    "number num samplesize groupsize"
)
SUCCESSES = _any_of("y r yes event n?case positive pos")
OPPOSITES = tuple(
    (_any_of(event), _any_of(other))
    for event, other in {
        "yes y": "no",
        "n?success*": "n?fail*",
        "pass passed": "fail failed",
        "n?dead died n?death killed": "n?alive live lived living surviv*",
        "n?case": "n?control",
        "admit* accepted approved": "reject* denied",
        "pos positive": "neg negative",
        "present": "absent",
        "ill sick disease diseased infected": "healthy well",
        "correct right": "incorrect wrong",
    }.items()
)

# Labels, rather than column names.
NEGATION = _any_of("no not non never without none neither nor didn doesn n false absent neg*")
AFFIRMATION = _any_of("yes y true t pos positive case event high higher bad poor")
NO_EVENT = _any_of(
    "control healthy well norm normal benign alive live living lived surviv* censored stay* "
    "retained current existing legit* genuine ham safe good paid repaid ok low lower"
)
