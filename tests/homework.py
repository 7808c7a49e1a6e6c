"""A homework with every kind of question. The fixture of the hand-in's version 1 answers it, so keep its wording."""

HOMEWORK = r"""
version = 2
title = "Week 3"
homework = true
data = { generator = "overlapping", count = 40, personal = true }
settings = { optimizer = "newton" }
views = ["data", "history"]

[[step]]  # SECRET comment
title = "Valleys"
text = 'The cost $g(w) = \frac{1}{P} \sum_p \log(1 + e^{-y_p z_p})$ is *convex*, and **smooth** in $\omega$.'
question = "How many valleys can it have?"
choices = [{ text = "Many." }, { text = "One.", right = true }]
result = "SECRET result"

[[step]]
title = "Read it off"
text = "There are {points} points."
at = "end"
question = "What is the least cost?"
answer = "end.cost"
within = 0.005
points = 2

[[step]]
title = "Shrink it"
text = "Now ‖ω‖ = {end.norm}."
at = "end"
goals = [{ text = "Halve ‖ω‖. It is {end.norm}.", when = ["end.norm < 0.5 * before.end.norm"] }]
hint = "Try the penalty."
solution.settings.lam = 0.4321
points = 3

[[step]]
title = "Explain"
text = "In your own words."
question = "What does λ do?"
reply = "text"
result = "MODEL ANSWER"
points = 4
"""
