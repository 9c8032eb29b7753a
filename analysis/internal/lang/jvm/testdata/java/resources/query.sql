select age, tenure from customers
