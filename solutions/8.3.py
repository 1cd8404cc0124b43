"""A finished game has no moves and no children, so the walk down stops there too, nothing is
added, and the play-out just reads off the winner.
"""


def my_simulate(root, rng, c):
    node, path = root, [root]
    while node.children and len(node.children) == len(node.position.moves):
        parent = node
        node = max(parent.children.values(), key=lambda child: upper_bound(child, parent, c))
        path.append(node)
    if not node.position.is_over:
        a = pick([a for a in node.position.moves if a not in node.children], rng)
        node.children[a] = Node(node.position.play(a))
        path.append(node.children[a])
    winner = play_out(path[-1].position, rng).winner
    for node in path:
        node.visits += 1
        node.total += 0 if winner is None else -1 if winner == node.position.to_move else 1
