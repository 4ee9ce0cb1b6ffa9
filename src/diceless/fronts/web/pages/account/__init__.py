"""Getting in and out: invitations, seats, devices and notifications."""
