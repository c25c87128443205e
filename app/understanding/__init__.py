"""Words to scored acts and wishes."""
