module field
  integer, parameter :: n = 200
  real(8) :: old(n, n) = 1, new(n, n) = 1
end module
