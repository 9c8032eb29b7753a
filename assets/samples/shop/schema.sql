CREATE TABLE customers (
  customer_id BIGINT,
  name        STRING,
  country     STRING,
  joined      DATE,
  churned     INT
) USING parquet;

CREATE TABLE products (
  product_id BIGINT,
  title      STRING,
  category   STRING,
  price      DECIMAL(9, 2)
) USING parquet;

CREATE TABLE orders (
  order_id    BIGINT,
  customer_id BIGINT,
  product_id  BIGINT,
  placed      DATE,
  quantity    INT,
  discount    DOUBLE,
  status      STRING
) USING parquet;
