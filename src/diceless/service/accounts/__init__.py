"""Who may use which seat, and how they are told that they are needed."""
