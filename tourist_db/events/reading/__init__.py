"""Files of events: iCalendar, spreadsheets and schema.org."""
