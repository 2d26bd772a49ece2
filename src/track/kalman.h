/* A Kalman filter for one coordinate and its speed. */
#ifndef TP_KALMAN_H
#define TP_KALMAN_H

#include "core/portable.h"

typedef struct tp_kalman {
    double value, speed;
    double variance, covariance, speed_variance;
} tp_kalman;

INLINE double squared(double value) { return value * value; }

INLINE tp_kalman kalman_start(double value, double error, double speed_error) {
    return (tp_kalman){value, 0, squared(error), 0, squared(speed_error)};
}

/* `process_noise` is the standard deviation of the change of speed in one second. */
INLINE void kalman_predict(tp_kalman *filter, double seconds, double process_noise) {
    const double noise = squared(process_noise) * seconds;
    filter->value += filter->speed * seconds;
    filter->variance += seconds * (2 * filter->covariance + seconds * (filter->speed_variance + noise / 3));
    filter->covariance += seconds * (filter->speed_variance + noise / 2);
    filter->speed_variance += noise;
}

/* `variance` is the innovation's. The last two are the measurement's covariances with the value and the speed. */
INLINE void kalman_correct(tp_kalman *filter, double innovation, double variance, double with_value,
                           double with_speed) {
    filter->value += with_value / variance * innovation;
    filter->speed += with_speed / variance * innovation;
    filter->variance -= with_value * with_value / variance;
    filter->covariance -= with_value * with_speed / variance;
    filter->speed_variance -= with_speed * with_speed / variance;
}

INLINE void kalman_update_value(tp_kalman *filter, double value, double error) {
    kalman_correct(filter, value - filter->value, filter->variance + squared(error), filter->variance,
                   filter->covariance);
}

INLINE void kalman_update_speed(tp_kalman *filter, double speed, double error) {
    kalman_correct(filter, speed - filter->speed, filter->speed_variance + squared(error), filter->covariance,
                   filter->speed_variance);
}

#endif
