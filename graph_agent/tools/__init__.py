"""What any tool needs: the toolbox, running a call, and loading the user's own."""
