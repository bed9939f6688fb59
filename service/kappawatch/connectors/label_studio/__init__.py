"""Label Studio: its webhook, API and exports."""
