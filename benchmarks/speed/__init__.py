"""Speed at a city's scale, measured through the commands, the inbox, the API and the pages."""
