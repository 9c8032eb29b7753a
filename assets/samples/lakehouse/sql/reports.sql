CREATE VIEW gold.top_countries AS
SELECT country, revenue
FROM gold.revenue
ORDER BY revenue DESC
LIMIT 10;

CREATE VIEW hr.headcount AS
SELECT team, count(*) AS people
FROM hr.staff
GROUP BY team;
