version: 1
template: paper.md
experiments:
  awkward: {kind: table, file: awkward.csv}
  long:
    kind: sql
    query: |
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
      SELECT i, 1e-7 * i AS small, -1e9 / i AS large FROM n
claims:
  second: {says: '[Sic] every $x$ is *positive*.^[A note in a claim.]', query: 'SELECT name, x > 0 AS holds FROM awkward'}
  first: {says: 'Rows are few, as @rho say.', expect: fails, query: 'SELECT i, i < 3 AS holds FROM long'}
