"""What leaves the app: tables, standalone scripts, command lines and saved runs."""
