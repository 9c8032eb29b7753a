rides: data/rides.csv
daily: warehouse/daily_rides
keys: [day, station]
averages: [temperature, wind]
