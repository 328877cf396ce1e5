def main():
    seed = [5]
    def roll(n):
        seed[0] = seed[0] * 48271 % 2147483647
        return seed[0] % n
    parts = "ka lo mi ren tu sha vo ne pri dal ex um ri go ba zen".split(" ")
    vocabulary = [parts[i % 16] + parts[i // 16 % 16] + parts[i // 256] for i in range(4096)]
    lines = [" ".join([vocabulary[roll(1 + roll(4096))] for _ in range(12)]).capitalize() for _ in range(4000)]
    counts, pairs = {}, {}
    for _ in range(8):
        for line in lines:
            previous = None
            for word in line.lower().split(" "):
                counts[word] = counts.get(word, 0) + 1
                if previous:
                    key = previous + " " + word
                    pairs[key] = pairs.get(key, 0) + 1
                previous = word
    for n in [len(counts), len(pairs), max(counts.values()), max(pairs.values())]:
        puts(n)

main()
