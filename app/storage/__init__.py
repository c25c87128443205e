"""The database engine, migrations, and the state and log of dialogues."""
