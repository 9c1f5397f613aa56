      DOUBLE PRECISION FUNCTION DOT(N, X, Y)
      DOUBLE PRECISION X(*), Y(*), S
      S = 0
      DO 10 I = 1, N
         S = S + X(I) * Y(I)
   10 CONTINUE
      DOT = S
      END

      SUBROUTINE AXPY(N, A, X, Y)
      DOUBLE PRECISION A, X(*), Y(*)
      DO 10 I = 1, N
         Y(I) = Y(I) + A * X(I)
   10 CONTINUE
      END
