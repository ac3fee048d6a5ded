"""One module per lesson. `lesson04.exercise_2(answer)` raises a `Hint` unless the answer to 4.2 is right."""
