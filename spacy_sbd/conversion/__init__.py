"""From the files that users have to talks with reference sentences."""
