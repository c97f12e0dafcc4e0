"""The prose of JP5520732B2 for its Fig. 6, with Fig. 8's correction, step by step."""


class LiteralSearch:
    def __init__(self, parents, verdicts, body_threshold, other_threshold):
        self.parents = parents
        self.verdicts = list(verdicts)
        self.thresholds = {True: body_threshold, False: other_threshold}
        self.children = [[c for c, p in enumerate(parents) if p == n] for n in range(len(parents))]
        # The search flag is 1 for a leaf, and for a node whose verdict is final.
        self.flags = [not children for children in self.children]

    def boundaries(self, leaves):
        found = {self.climb(leaf) for leaf in leaves if self.verdicts[leaf]}
        return sorted(node for node in found if found.isdisjoint(self.ancestors(node)))

    def ancestors(self, node):
        return [self.parents[node], *self.ancestors(self.parents[node])] if node else []

    def climb(self, current):
        if current == 0:
            return current
        parent = self.parents[current]  # S31
        if not self.flags[parent]:  # S32
            for sibling in self.children[parent]:
                if not self.flags[sibling]:  # S34
                    self.correct(sibling)  # S36
            self.judge(parent)  # S35, S37 to S40
        return self.climb(parent) if self.verdicts[parent] else current  # S33, S42 or S41

    def correct(self, node):
        for child in self.children[node]:
            if not self.flags[child]:  # S53
                self.correct(child)  # S55
        self.judge(node)  # S56 to S59

    def judge(self, node):
        children = self.children[node]
        share = sum(self.verdicts[child] for child in children) / len(children)
        self.verdicts[node] = share >= self.thresholds[self.verdicts[node]]
        self.flags[node] = True
