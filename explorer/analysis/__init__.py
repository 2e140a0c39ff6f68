"""Questions put to trained runs. Every answer is plain arrays, and no run is ever altered."""
