"""What chat templates put around a reply: the tags of reasoning, and the tokens that end a turn."""

import re

_TAGS = r"(?:\w{1,10}:)?(?:think|thinking|thought|reasoning|reflection|analysis|scratchpad|draft)"
REASONING_BEGINS = (
    rf"<{_TAGS}(?:\s[^<>]{{0,80}})?>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>"
    r"|<\|channel\|>analysis|<\|channel>thought"
)
REASONING_ENDS = (
    rf"</{_TAGS}\s?>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>"
    r"|(?:<\|channel\|>|assistant)(?:final|commentary)"
)
_HEADER = r"(?:<\|(?:im_start|start_header_id|start)\|>|<start_of_turn>|<\|turn>)"
# Some servers drop the token that ends a turn, so the start of another role's turn counts too.
TURN_ENDS = (
    r"<\|(?:im_end|eot_id|eom_id|eot|end_of_text|endoftext|end_of_turn|end_of_turn_token|return|call)\|>"
    r"|<end_of_turn>|<turn\|>|<eos>|</s>|\[INST\]|<[|\uff5c](?:end[▁_]of[▁_]sentence|user|observation)[|\uff5c]>"
    rf"|{_HEADER}(?:user|system|developer|tool|ipython|functions)"
    r"|<\|end\|>(?!\s{0,9}(?:<\|start\|>assistant|<\|channel\|>))"  # A Harmony turn has several messages.
)
_TURN_BEGINS = rf"(?<!<\|end\|>){_HEADER}|<[|\uff5c](?:user|assistant)[|\uff5c]>|\[/?INST\]"

END_OF_REASONING = re.compile(REASONING_ENDS, re.IGNORECASE)
END_OF_TURN = re.compile(TURN_ENDS, re.IGNORECASE)
HARMONY_CHANNEL = re.compile(r"<\|channel\|>|assistant", re.IGNORECASE)
_REASONING_TAG = re.compile(f"(?P<begins>{REASONING_BEGINS})|{REASONING_ENDS}", re.IGNORECASE)
_NEW_TURN = re.compile(f"{_TURN_BEGINS}|{REASONING_BEGINS}", re.IGNORECASE)
_WRAPPING = re.compile(
    rf"(?:```|~~~)\w{{0,10}}|{_HEADER}(?:assistant|model)|<\|constrain\|>\w{{0,10}}|\bto=[\w.]{{1,80}}"
    r"|<[|\uff5c][\w▁]{1,30}[|\uff5c]>|\[TOOL_CALLS\]|</?(?:answer|final|json|output|response|tool_call)>",
    re.IGNORECASE,
)
_NOT_PUNCTUATION = re.compile(r"[^\s\ufeff\u200b`{}\[\],;]")


def is_prose(text: str) -> bool:
    """Whether text holds more than code fences, a template's tokens and stray punctuation of JSON."""
    return bool(_NOT_PUNCTUATION.search(_WRAPPING.sub("", text)))


def end_of_reasoning(text: str, start: int, opening: str = "") -> re.Match[str] | None:
    """The tag that closes the reasoning which runs from `start`. None if the text or the turn ends first."""
    nested: set[str] = set()
    for tag in _REASONING_TAG.finditer(text, start):
        if tag["begins"]:
            nested.add(_name(tag[0]))
        elif HARMONY_CHANNEL.match(opening) and not HARMONY_CHANNEL.match(tag[0]):
            continue
        elif _name(tag[0]) == _name(opening) or _name(tag[0]) not in nested:
            # Reasoning may mention a token. It was a real end only if another turn follows it.
            end = END_OF_TURN.search(text, start, tag.end())
            return None if end and _NEW_TURN.search(text, end.end(), tag.start()) else tag
    return None


def _name(tag: str) -> str:
    return tag.lower().replace("/", "").strip("<>").partition(" ")[0]
