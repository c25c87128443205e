"""What every process needs: settings, database engines, logs and backups."""
