def test_a_dialogue_in_the_terminal(server):
    script = "\nTell me about the Willow Pattern\nphone number?\n/new\n/1\n/quit\nnever sent\n"
    result = server.command("chat", "--belief", stdin=script)
    assert result.returncode == 0
    assert "01632 960305" in result.stdout
    assert "name: willow pattern" in result.stdout
    assert result.stdout.count("Guide: ") == 5
    (restarted,) = server.client.dialogues.log(limit=1)
    assert [turn.text for turn in restarted.turns] == server.client.say().suggestions[:1]


def test_an_unknown_town_is_named(server):
    result = server.command("chat", "--town", "atlantis", stdin="")
    assert result.returncode == 1
    assert "no town 'atlantis'" in result.stderr
