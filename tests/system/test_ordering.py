def test_a_list_that_is_in_order_takes_no_more_comparisons_than_n_log_n(micropython):
    def count():
        from system.ordering import ascending

        compared = []

        class Number:
            def __init__(self, value):
                self.value = value

            def __lt__(self, other):
                compared.append(1)
                return self.value < other.value

        return [each.value for each in ascending(map(Number, range(512)))], len(compared)

    values, comparisons = micropython(count)
    assert values == list(range(512)) and comparisons < 2 * 512 * 9
