"""It comes to 1.25, and the first arm's to 0.92. So UCB pulls the arm that looks worse, because ten
pulls haven't ruled out that it is better.
"""

import math

bound = 0.3 + 1.4 * math.sqrt(math.log(100) / 10)
