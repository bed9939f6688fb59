"""What any service needs: settings, logs, secrets, and calling out."""
