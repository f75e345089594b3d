from streamtext.cli.terminal import printable


def test_joiners_are_printed_and_what_steers_a_terminal_is_not():
    assert printable("می\u200cروم") == "می\u200cروم"
    assert printable("a\x1b[2J\n\u202e") == r"a\x1b[2J\n\u202e"
