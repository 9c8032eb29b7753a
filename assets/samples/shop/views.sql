CREATE VIEW order_totals AS
SELECT o.order_id, o.customer_id, o.placed, p.category,
       o.quantity * p.price * (1 - o.discount) AS total
FROM orders o
JOIN products p ON o.product_id = p.product_id
WHERE o.status = 'paid';

CREATE VIEW customer_value AS
SELECT c.customer_id, c.country, c.churned, count(*) AS purchases, sum(t.total) AS spent
FROM customers c
JOIN order_totals t ON c.customer_id = t.customer_id
GROUP BY c.customer_id, c.country, c.churned;
