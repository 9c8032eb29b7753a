-- Q1: revenue by month, for finance
SELECT date_trunc('month', placed) AS month, sum(total) AS revenue
FROM order_totals
GROUP BY month;

-- Q2: the best customers of each country
SELECT country, customer_id, rank() OVER (PARTITION BY country ORDER BY spent DESC) AS place
FROM customer_value;

-- Q3: new customers by year
SELECT year(joined) AS year, count(*) AS customers
FROM customers
GROUP BY year;
