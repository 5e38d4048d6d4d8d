create table orders (item varchar(40), quantity int);
