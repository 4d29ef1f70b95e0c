"""What the trainers of the relation model and of the promise model share."""
