"""Parts of formats that play no cards. Those that do are in games/."""
