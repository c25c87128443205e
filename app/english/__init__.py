"""All that is English: word lists, glossary, patterns and templates."""
